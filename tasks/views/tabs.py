"""The tabs that every study has, and those that one member sees."""

from tasks import registry
from tasks.models import Member, Role
from tasks.registry import Tab

OWN_TABS = [
    Tab("Overview", "study", 10, roles=(Role.MANAGER, Role.RESEARCHER)),
    Tab("Upload", "upload", 20),
    Tab("Tests", "entry", 45),
    Tab("People", "people", 50),
    Tab("Quality", "quality", 52),
    Tab("Crowd", "crowd", 55),
    Tab("Audit", "audit", 99),
]
# A study type's tabs at these positions are steps to take before launch.
SETUP_POSITIONS = range(30, 40)


def tabs_for(member: Member) -> list[Tab]:
    tabs = [
        tab
        for tab in OWN_TABS + registry.tabs
        if member.role in tab.roles
        and tab.study_type in (None, member.study.type)
        and tab.shown(member.study)
    ]
    return sorted(tabs, key=lambda tab: tab.position)
