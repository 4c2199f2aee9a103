from typing import Any

from tasks.commands import Outcome, StudyCommand
from tasks.models import Study
from tasks.progress import member_progress, simulated_answers, stage_progress
from tasks.text import one_line


class Command(StudyCommand):
    help = "Show a study's progress, overall and by person."

    def run_on(self, study: Study, **options: Any) -> Outcome:
        contents, simulated = study.study_type.contents(study), simulated_answers(study)
        stages = [vars(stage_progress(stage)) | {"stage": stage.key} for stage in study.stages.all()]
        people = [
            {"name": each.member.name, "pseudonym": each.member.pseudonym, "role": each.member.role}
            | {name: getattr(each, name) for name in ("counted", "spare", "excluded", "skipped", "in_hand")}
            for each in member_progress(study)
        ]
        lines = [f"{study.name} is {study.state}: {contents or 'nothing is loaded yet'}."]
        lines += [
            "{stage}: {tasks_done:,} of {tasks:,} tasks done, "
            "{answers_counted:,} of {answers_wanted:,} answers".format_map(each)
            for each in stages
        ]
        lines += [f"{each['counted']:>8,}  {one_line(each['name'])}" for each in people if each["counted"]]
        if simulated:
            lines.append(f"Simulated answers among these: {simulated:,}.")
        heading = {"study": study.name, "type": study.type, "state": study.state, "contents": contents}
        return Outcome(
            heading | {"stages": stages, "people": people, "simulated": simulated}, "\n".join(lines)
        )
