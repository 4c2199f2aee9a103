from tasks.models.batches import Batch, Payment, Posting, Visit
from tasks.models.entry import Acceptance, Attempt, Question, Response, Terms
from tasks.models.jobs import Job
from tasks.models.people import Invitation, Member, Person, Role
from tasks.models.queue import Answer, Assignment, Cursor, Exclusion, Task
from tasks.models.studies import Stage, Study

__all__ = [
    "Acceptance",
    "Answer",
    "Assignment",
    "Attempt",
    "Batch",
    "Cursor",
    "Exclusion",
    "Invitation",
    "Job",
    "Member",
    "Payment",
    "Person",
    "Posting",
    "Question",
    "Response",
    "Role",
    "Stage",
    "Study",
    "Task",
    "Terms",
    "Visit",
]
