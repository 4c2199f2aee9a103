"""The audit log. The function that does a thing records it, in its own transaction."""

from tasks.models import AuditEntry, Member, Person, Study

Kind = AuditEntry.Kind


def record(
    study: Study,
    kind: AuditEntry.Kind,
    text: str,
    *,
    actor: Person | None = None,
    about: Member | None = None,
    automatic: bool = False,
) -> None:
    """`text` must name nobody, nor quote what a person typed about someone, since it outlives their erasure."""
    acting = study.members.filter(person=actor).first() if actor else None
    study.audit_log.create(kind=kind, text=text, actor=acting, about=about, automatic=automatic)
