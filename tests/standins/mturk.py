"""A stand-in for Mechanical Turk: its state, and what workers do."""

import os
from decimal import ROUND_HALF_UP, Decimal
from html import escape
from string import ascii_uppercase, digits
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.standins import mturk_api as api
from tests.standins.server import Charge, NoPlace, Reply, StandIn, page

ACCESS_KEY, SECRET_KEY = "DUMMYACCESSKEY7Q2X9Z", "dummy-aws-secret-3b8e61d04c"
CENT = Decimal("0.01")
MASTERS = ("2F1QJWKUDD8XADTFD2Q0G6UTO95ALH", "2ARFPLSP75KLA8M8DH1HTEQVJT3SY6")
ANSWERS = (
    "http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas/2005-10-01/QuestionFormAnswers.xsd"
)


class MTurk(StandIn):
    """`hits` and `assignments` are by id. One in progress has the status None, and the API does not show it."""

    operations = list(api.OPERATIONS)
    throttled = Reply(400, {"__type": "ThrottlingException", "message": "Rate exceeded"}, api.JSON)
    broken = Reply(500, {"__type": "ServiceFault", "Message": "The service is unavailable."}, api.JSON)

    def __init__(self):
        super().__init__()
        self.access_key, self.deposited = ACCESS_KEY, Decimal(100_000)
        self.hit_types, self.hits, self.assignments = {}, {}, {}
        self.bonuses, self.messages, self.tokens, self.cursors = [], [], {}, {}

    @property
    def environment(self):
        return {
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "MTURK_ENDPOINT_URL": self.url,
            "MTURK_WORKER_URL": self.url,
        }

    def object_id(self):
        return "3" + self.new_id(ascii_uppercase + digits, 29)

    def fee(self, amount, hit=None):
        """Of a HIT's reward, or else of a bonus."""
        rate = Decimal("0.4" if hit and hit["MaxAssignments"] >= 10 else "0.2")
        if hit and any(each["QualificationTypeId"] in MASTERS for each in hit["QualificationRequirements"]):
            rate += Decimal("0.05")
        return max(CENT, (amount * rate).quantize(CENT, ROUND_HALF_UP))

    def place_cost(self, hit):
        return Decimal(hit["Reward"]) + self.fee(Decimal(hit["Reward"]), hit)

    def of_hit(self, hit, *statuses):
        return [each for each in hit["taken"] if each["AssignmentStatus"] in statuses]

    def free_places(self, hit):
        return hit["MaxAssignments"] - len(hit["taken"]) if hit["Expiration"] > self.now() else 0

    def available(self):
        """Creating a HIT sets aside the cost of its places."""
        held = sum(
            self.place_cost(hit) * (self.free_places(hit) + len(self.of_hit(hit, None, "Submitted")))
            for hit in self.hits.values()
        )
        return self.deposited - self.spent - held

    def approve(self, assignment):
        hit = self.hits[assignment["HITId"]]
        assignment.update(AssignmentStatus="Approved", ApprovalTime=self.now())
        reward = Decimal(hit["Reward"])
        self.ledger.append(
            Charge(
                "reward", assignment["WorkerId"], assignment["AssignmentId"], reward, self.fee(reward, hit)
            )
        )

    def advance(self, seconds):
        """Deadlines pass, and what has waited too long is approved."""
        with self.lock:
            super().advance(seconds)
            for each in list(self.assignments.values()):
                if each["AssignmentStatus"] is None and each["Deadline"] <= self.now():
                    self.time_out(each)
                elif each["AssignmentStatus"] == "Submitted" and each["AutoApprovalTime"] <= self.now():
                    self.approve(each)

    def accept(self, worker=None, hit=None):
        """Take a place in that HIT, or in the first that has one. A returned assignment's id is used again."""
        with self.lock:
            worker = worker or "A" + self.new_id(ascii_uppercase + digits, 13)
            for each in [hit] if hit else self.hits.values():
                if self.free_places(each) > 0 and all(had["WorkerId"] != worker for had in each["taken"]):
                    break
            else:
                raise NoPlace
            assignment = {
                "AssignmentId": each["returned"].pop() if each["returned"] else self.object_id(),
                "WorkerId": worker,
                "HITId": each["HITId"],
                "AssignmentStatus": None,
                "AcceptTime": self.now(),
                "Deadline": self.now() + each["AssignmentDurationInSeconds"],
            }
            each["taken"].append(assignment)
            self.assignments[assignment["AssignmentId"]] = assignment
            return assignment

    def link(self, assignment=None):
        """What the frame loads. With no assignment, the preview of the first HIT."""
        hit = self.hits[assignment["HITId"]] if assignment else next(iter(self.hits.values()))
        added = {"assignmentId": "ASSIGNMENT_ID_NOT_AVAILABLE", "hitId": hit["HITId"]}
        if assignment:
            added |= {
                "assignmentId": assignment["AssignmentId"],
                "workerId": assignment["WorkerId"],
                "turkSubmitTo": self.url,
            }
        return hit["url"] + ("&" if "?" in hit["url"] else "?") + urlencode(added)

    def query(self, assignment=None):
        return dict(parse_qsl(urlsplit(self.link(assignment)).query))

    def frame_url(self, assignment=None):
        """The worker site's page around the task."""
        return f"{self.url}/frame?assignment={assignment['AssignmentId'] if assignment else ''}"

    def give_back(self, assignment):
        with self.lock:
            assert assignment["AssignmentStatus"] is None
            hit = self.hits[assignment["HITId"]]
            hit["taken"].remove(self.assignments.pop(assignment["AssignmentId"]))
            hit["returned"].append(assignment["AssignmentId"])

    time_out = give_back

    def submit(self, assignment, fields=None):
        """Post a form to externalSubmit. False if it is refused."""
        with self.lock:
            fields = {"assignmentId": assignment["AssignmentId"], "done": "1"} if fields is None else fields
            answers = {name: value for name, value in fields.items() if name not in ("assignmentId", "hitId")}
            held = self.assignments.get(fields.get("assignmentId")) is assignment
            if not (answers and held and assignment["AssignmentStatus"] is None):
                return False
            written = "".join(
                f"<Answer><QuestionIdentifier>{escape(name)}</QuestionIdentifier>"
                f"<FreeText>{escape(str(value))}</FreeText></Answer>"
                for name, value in answers.items()
            )
            delay = self.hits[assignment["HITId"]]["AutoApprovalDelayInSeconds"]
            assignment.update(
                AssignmentStatus="Submitted",
                SubmitTime=self.now(),
                AutoApprovalTime=self.now() + delay,
                Answer=f'<QuestionFormAnswers xmlns="{ANSWERS}">{written}</QuestionFormAnswers>',
            )
            if not delay:
                self.approve(assignment)
            return True

    def handle(self, request):
        if request.path == "/frame":
            link = escape(self.link(self.assignments.get(request.query.get("assignment"))))
            sandbox = "allow-scripts allow-forms allow-same-origin"
            return page(
                f'<iframe title="Task" src="{link}" sandbox="{sandbox}" width="100%" height="680"></iframe>'
            )
        if request.path == "/mturk/externalSubmit" and request.method == "POST":
            fields = dict(parse_qsl(request.body.decode()))
            assignment = self.assignments.get(fields.get("assignmentId"))
            if assignment and self.submit(assignment, fields):
                return page("<h1>HIT submitted</h1>")
            return page("<h1>There was a problem submitting your results for this HIT</h1>", 400)
        if (request.method, request.path) == ("POST", "/"):
            return api.handle(self, request)
        return page("<h1>Not found</h1>", 404)
