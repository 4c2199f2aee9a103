"""A whole small study type that Goldsmith has not heard of: its task kind, page, job, report and export."""

from collections import Counter

import pandas as pd
from django import forms
from django.http import HttpResponse
from django.urls import path

from tasks import jobs
from tasks.errors import UserError
from tasks.files import read_table
from tasks.models import Answer, Stage, Study
from tasks.queue.task_making import add_tasks
from tasks.seams import Dataset, DataTable, Description, Estimate, Example, Reading, StudyType, Tab
from tasks.views.access import study_view

SECONDS = 5
SCRIPT = """
export function mount(root, shown, { changed }) {
  let value = null;
  root.append(shown.word);
  for (const [label, edible] of [["Edible", true], ["Not edible", false]]) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: label });
    button.addEventListener("click", () => changed((value = { edible })));
    root.append(button);
  }
  return { read: () => value, hint: () => "Choose one.", key: () => false };
}
"""


class WordForm(forms.Form):
    word = forms.CharField()


class EdibleKind:
    """Its list and dictionary stand in for the tables that a real kind would have."""

    name, script, stylesheet, checkable = "edible", "edible.js", "edible.css", True

    def __init__(self):
        self.words, self.values = [], {}

    def caption(self, task):
        return self.words[task.number - 1]

    def show(self, task, screen, viewer):
        return {"word": self.caption(task)}

    def sample(self, stage, number):
        return {"word": self.words[number % len(self.words)]}

    def validate(self, shown, given):
        if not isinstance(given.get("edible"), bool):
            raise UserError("Say whether it is edible.")
        return {"edible": given["edible"]}

    def grade(self, shown, value, key):
        return value == key

    def store(self, answer, value):
        self.values[answer.id] = value

    def recall(self, answer):
        return self.values[answer.id]

    def review(self, answers):
        return [(self.show(each.assignment.task, 0, None), self.recall(each)) for each in answers]

    def simulate(self, assignment, screen, rng):
        return {"edible": rng.random() < 0.5}

    def example_form(self, data):
        return WordForm(data)

    def example(self, stage, source):
        return source

    def shuffle(self, shown, key, rng):
        return shown, key

    def stock_examples(self, stage):
        return [Example({"word": "bread"}, {"edible": True}, "People eat bread.")]


class EdibleStudy(StudyType):
    name, title = "edible", "Edible things"
    column_roles = ("word",)
    urls, job_modules = __name__, [__name__]
    tabs = [Tab("Menu", "edible-menu", 60)]
    report_options = {"at_least": "the votes that a word needs"}
    export_tables = {"votes": "One row for each word that someone would eat."}

    def __init__(self):
        self.kind = EdibleKind()
        self.kinds = [self.kind]

    def set_up(self, study):
        Stage.objects.create(study=study, key="sort", title="Sort", kind=self.kind.name, answers_wanted=1)

    def read(self, study, path, options):
        table = read_table(path, expect=self.headers)

        def store(progress):
            self.kind.words += [word for word in table.frame["word"] if word not in self.kind.words]
            return "Added words."

        return Reading.of(table, "Words", {"word": "word"}, [], store)

    def contents(self, study):
        return f"{len(self.kind.words)} words"

    def estimate(self, study):
        count = len(self.kind.words)
        return [Estimate(study.stages.get(), count, count, count * SECONDS)]

    def make_tasks(self, study, progress):
        stage = study.stages.get()
        if missing := len(self.kind.words) - stage.tasks.count():
            add_tasks(stage, [SECONDS] * missing)

    def report(self, study, at_least=1):
        counted = self.kind.review(Answer.objects.counted().filter(assignment__task__stage__study=study))
        votes = Counter(shown["word"] for shown, value in counted if value["edible"])
        return {"votes": {word: count for word, count in votes.items() if count >= int(at_least)}}

    def dataset(self, study, facts, format, progress):
        frame = pd.DataFrame(self.report(study)["votes"].items(), columns=["word", "votes"])
        table = DataTable("votes", len(frame), {"word": "The word.", "votes": "Who would eat it."}, [frame])
        methods = " ".join(["We asked what is edible.", *facts["collection"]["caveats"]])
        return Dataset(Description(methods, [], facts, {}), [table])


@jobs.handler
def write_menu(progress, study_id):
    study = Study.objects.get(id=study_id)
    return ", ".join(sorted(study.study_type.report(study)["votes"]))


@study_view("manager", study_type=EdibleStudy.name)
def menu(request, member):
    job = jobs.enqueue(write_menu, "Writing the menu", member.study, study_id=member.study_id)
    return HttpResponse(jobs.wait_for(job), content_type="text/plain")


urlpatterns = [path("studies/<slug:study>/menu/", menu, name="edible-menu")]
