"""The stand-in's API, after botocore's service model and Amazon's reference, with the limits botocore leaves out."""

import json
import re
from decimal import Decimal
from xml.etree import ElementTree

from tests.standins.server import Charge, Refusal, Reply

JSON = "application/x-amz-json-1.1"
QUESTION = (
    "{http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas/2006-07-14/ExternalQuestion.xsd}"
)
DAY = 24 * 3600
OPERATIONS = {}
LONGEST = {
    "Title": 128,
    "Description": 2000,
    "Keywords": 1000,
    "RequesterAnnotation": 255,
    "RequesterFeedback": 1024,
    "UniqueRequestToken": 64,
    "QualificationRequirements": 10,
    "Subject": 200,
    "MessageText": 4096,
    "WorkerIds": 100,
}
RANGES = {
    "LifetimeInSeconds": (30, 365 * DAY),
    "AssignmentDurationInSeconds": (30, 365 * DAY),
    "AutoApprovalDelayInSeconds": (0, 30 * DAY),
    "MaxAssignments": (1, 10**9),
    "MaxResults": (1, 100),
}
PATTERNS = {
    "Reward": r"[0-9]+\.?[0-9]{0,2}",
    "BonusAmount": r"[0-9]+\.?[0-9]{0,2}",
    "HITId": "[A-Z0-9]{1,64}",
    "HITTypeId": "[A-Z0-9]{1,64}",
    "AssignmentId": "[A-Z0-9]{1,64}",
    "WorkerId": "A[A-Z0-9]{1,63}",
    "RequesterFeedback": r"[^\x00-\x08\x0b\x0c\x0e-\x1f]*",
}
TYPE_DEFAULTS = {"Keywords": "", "AutoApprovalDelayInSeconds": 30 * DAY, "QualificationRequirements": []}
TYPE_MEMBERS = ("Title", "Description", "Reward", "AssignmentDurationInSeconds", *TYPE_DEFAULTS)


def require(condition, code, message):
    if not condition:
        body = {"Message": f"{message} (1790000000000)", "TurkErrorCode": f"AWS.MechanicalTurk.{code}"}
        raise Refusal(Reply(400, body | {"__type": "RequestError"}, JSON))


def well_formed(condition, message):
    if not condition:
        raise Refusal(Reply(400, {"__type": "ParameterValidationError", "Message": message}, JSON))


def operation(name):
    return lambda function: OPERATIONS.setdefault(name, function)


def handle(site, request):
    signed = rf"AWS4-HMAC-SHA256 Credential={site.access_key}/\d{{8}}/us-east-1/mturk-requester/aws4_request"
    if not re.match(signed, request.headers.get("Authorization", "")):
        message = "The security token included in the request is invalid."
        return Reply(400, {"__type": "UnrecognizedClientException", "message": message}, JSON)
    name = request.headers.get("X-Amz-Target", "").removeprefix("MTurkRequesterServiceV20170117.")
    if name not in OPERATIONS:
        return Reply(400, {"__type": "UnknownOperationException"}, JSON)

    def act():
        given = json.loads(request.body or "{}")
        for member, value in given.items():
            low, high = RANGES.get(member, (None, None))
            fine = (
                (member not in LONGEST or len(value) <= LONGEST[member])
                and (member not in RANGES or low <= value <= high)
                and (member not in PATTERNS or re.fullmatch(PATTERNS[member], value))
            )
            require(fine, "InvalidParameterValue", f"The value of {member} is not valid.")
            # Known for the question. Taken to hold for all text, which is the stricter reading.
            narrow = not isinstance(value, str) or max(value, default="") <= "\uffff"
            well_formed(narrow, "There was an error parsing the XML question or answer data in your request.")
        return Reply(200, OPERATIONS[name](site, given) or {}, JSON)

    return site.call(name, act)


def paged(site, key, rows, given):
    """A page with results has a token even when nothing follows."""
    require(given.get("NextToken") in (None, *site.cursors), "InvalidParameterValue", "Bad NextToken.")
    start = site.cursors.pop(given.get("NextToken"), 0)
    if not (rows := rows[start : start + given.get("MaxResults", 10)]):
        return {"NumResults": 0, key: []}
    site.cursors[token := site.object_id()] = start + len(rows)
    return {"NumResults": len(rows), key: rows, "NextToken": token}


def earlier(site, name, given):
    """What this request's token made within the last day."""
    made, when = site.tokens.get((name, given.get("UniqueRequestToken")), (None, 0))
    return made if "UniqueRequestToken" in given and site.now() - when < DAY else None


def remember(site, name, given, made):
    site.tokens[name, given.get("UniqueRequestToken")] = made, site.now()


def require_funds(site, cost):
    require(cost <= site.available(), "InsufficientFunds", "This Requester has insufficient funds.")


def hit_of(site, given):
    require(given["HITId"] in site.hits, "HITDoesNotExist", f"Hit {given['HITId']} does not exist.")
    return site.hits[given["HITId"]]


def assignment_of(site, given):
    assignment = site.assignments.get(given["AssignmentId"], {})
    message = f"Assignment {given['AssignmentId']} does not exist."
    require(assignment.get("AssignmentStatus"), "AssignmentDoesNotExist", message)
    return assignment


def shown(site, hit):
    free, pending = site.free_places(hit), len(site.of_hit(hit, None))
    return {key: value for key, value in hit.items() if key[0].isupper()} | {
        "HITStatus": "Assignable" if free else "Unassignable" if pending else "Reviewable",
        "HITReviewStatus": "NotReviewed",
        "NumberOfAssignmentsPending": pending,
        "NumberOfAssignmentsAvailable": free,
        "NumberOfAssignmentsCompleted": len(site.of_hit(hit, "Approved", "Rejected")),
    }


@operation("GetAccountBalance")
def balance(site, given):
    return {"AvailableBalance": f"{site.available():.2f}"}


@operation("CreateHITType")
def create_hit_type(site, given):
    properties = {key: (TYPE_DEFAULTS | given)[key] for key in TYPE_MEMBERS}
    for each in properties["QualificationRequirements"]:
        numbers, places = each.get("IntegerValues", []), each.get("LocaleValues", [])
        most = {"Exists": 0, "DoesNotExist": 0, "In": 30, "NotIn": 30}.get(each["Comparator"], 1)
        fine = min(most, 1) <= len(numbers + places) <= most and len(numbers) <= 15
        fine = fine and bool(places) == (each["QualificationTypeId"] == "00000000000000000071")
        fine = fine and not {"ActionsGuarded", "RequiredToPreview"} <= set(each)
        require(fine, "InvalidParameterValue", "A QualificationRequirement is not valid.")
    known = next((key for key, each in site.hit_types.items() if each == properties), None)
    site.hit_types[known := known or site.object_id()] = properties
    return {"HITTypeId": known}


def external_url(question):
    well_formed(len(question.encode()) <= 65_535, "The question is too long.")
    try:
        root = ElementTree.fromstring(question)
    except ElementTree.ParseError:
        root = ElementTree.Element("unreadable")
    tags = [each.tag.removeprefix(QUESTION) for each in (root, *root) if each.tag.startswith(QUESTION)]
    well_formed(
        tags == ["ExternalQuestion", "ExternalURL", "FrameHeight"], "There was an error parsing the XML."
    )
    well_formed(root[0].text.startswith("https://"), "The ExternalURL must use HTTPS.")
    return root[0].text


@operation("CreateHITWithHITType")
def create_hit_with_type(site, given):
    first = earlier(site, "hit", given)
    require(not first, "HitAlreadyExists", f'The HIT with ID "{first}" already exists.')
    require(given["HITTypeId"] in site.hit_types, "HITTypeDoesNotExist", "The HIT type does not exist.")
    hit = site.hit_types[given["HITTypeId"]] | {
        "HITId": site.object_id(),
        "HITGroupId": given["HITTypeId"],
        "CreationTime": site.now(),
        "Expiration": site.now() + given["LifetimeInSeconds"],
        "MaxAssignments": given.get("MaxAssignments", 1),
        "url": external_url(given.get("Question", "")),
        "taken": [],
        "returned": [],
    }
    hit |= {key: given[key] for key in ("HITTypeId", "Question", "RequesterAnnotation") if key in given}
    require_funds(site, site.place_cost(hit) * hit["MaxAssignments"])
    site.hits[hit["HITId"]] = hit
    remember(site, "hit", given, hit["HITId"])
    return {"HIT": shown(site, hit)}


@operation("CreateHIT")
def create_hit(site, given):
    return create_hit_with_type(site, given | create_hit_type(site, given))


@operation("GetHIT")
def get_hit(site, given):
    return {"HIT": shown(site, hit_of(site, given))}


@operation("ListHITs")
def list_hits(site, given):
    return paged(site, "HITs", [shown(site, hit) for hit in reversed(site.hits.values())], given)


@operation("UpdateExpirationForHIT")
def update_expiration(site, given):
    hit_of(site, given)["Expiration"] = max(given["ExpireAt"], site.now() - 1)


@operation("CreateAdditionalAssignmentsForHIT")
def add_assignments(site, given):
    hit, more = hit_of(site, given), given["NumberOfAdditionalAssignments"]
    require(not earlier(site, "more", given), "DuplicateRequest", "The idempotency token was already used.")
    crosses = hit["MaxAssignments"] < 10 <= hit["MaxAssignments"] + more
    require(not crosses, "InvalidMaximumAssignmentsIncrease", "This HIT cannot have 10 or more assignments.")
    require_funds(site, site.place_cost(hit) * more)
    hit["MaxAssignments"] += more
    remember(site, "more", given, site.object_id())


@operation("ListAssignmentsForHIT")
def list_assignments(site, given):
    statuses = given.get("AssignmentStatuses") or ["Submitted", "Approved", "Rejected"]
    rows = sorted(site.of_hit(hit_of(site, given), *statuses), key=lambda each: each["SubmitTime"])
    return paged(site, "Assignments", rows, given)


@operation("GetAssignment")
def get_assignment(site, given):
    assignment = assignment_of(site, given)
    return {"Assignment": assignment} | get_hit(site, assignment)


def to_review(site, given):
    assignment = assignment_of(site, given)
    allowed = ["Submitted", "Rejected"] if given.get("OverrideRejection") else ["Submitted"]
    message = "This operation can be called with a status of: Submitted"
    require(assignment["AssignmentStatus"] in allowed, "InvalidAssignmentState", message)
    assignment.update({key: given[key] for key in given if key == "RequesterFeedback"})
    return assignment


@operation("ApproveAssignment")
def approve(site, given):
    site.approve(to_review(site, given))


@operation("RejectAssignment")
def reject(site, given):
    to_review(site, given).update(AssignmentStatus="Rejected", RejectionTime=site.now())


@operation("SendBonus")
def send_bonus(site, given):
    first = earlier(site, "bonus", given)
    require(
        not first, "DuplicateRequest", f"The idempotency token has already been processed by request {first}."
    )
    assignment, amount = assignment_of(site, given), Decimal(given["BonusAmount"])
    fine = assignment["WorkerId"] == given["WorkerId"] and amount and given["Reason"]
    require(fine, "InvalidParameterValue", "The worker, the amount or the reason is not valid.")
    require_funds(site, amount + site.fee(amount))
    site.ledger.append(Charge("bonus", given["WorkerId"], given["AssignmentId"], amount, site.fee(amount)))
    kept = {key: given[key] for key in ("WorkerId", "AssignmentId", "Reason")}
    site.bonuses.append(kept | {"BonusAmount": f"{amount:.2f}", "GrantTime": site.now()})
    remember(site, "bonus", given, site.object_id())


@operation("ListBonusPayments")
def list_bonuses(site, given):
    require(("HITId" in given) != ("AssignmentId" in given), "InvalidParameterValue", "Give one of the ids.")
    among = hit_of(site, given)["taken"] if "HITId" in given else [assignment_of(site, given)]
    ids = {each["AssignmentId"] for each in among}
    return paged(site, "BonusPayments", [each for each in site.bonuses if each["AssignmentId"] in ids], given)


@operation("NotifyWorkers")
def notify(site, given):
    """Only workers whose work has been approved or rejected can be written to."""
    decided = [
        each for each in site.assignments.values() if each["AssignmentStatus"] in ("Approved", "Rejected")
    ]
    known = {each["WorkerId"] for each in decided}
    site.messages += [(worker, given["MessageText"]) for worker in given["WorkerIds"] if worker in known]
    failure = {"NotifyWorkersFailureCode": "HardFailure", "NotifyWorkersFailureMessage": "Not your worker."}
    strangers = [failure | {"WorkerId": worker} for worker in given["WorkerIds"] if worker not in known]
    return {"NotifyWorkersFailureStatuses": strangers}
