"""The consistency audit's page. Views import the methods when first used, so that the server starts at once."""

from collections import Counter
from typing import Any

from flask import Blueprint, render_template, request

from glossator.pages.access import current_project, visitor
from glossator.server.context import service
from glossator.studio.layout import Kind

blueprint = Blueprint("audit", __name__, url_prefix="/projects/<int:number>/audit")

_PER_PAGE = 30


@blueprint.get("")
def page() -> str:
    from glossator.labelling.corpus import current_corpus
    from glossator.lateral.reading import overview
    from glossator.oversight import audit
    from glossator.oversight.cards import describe_items
    from glossator.oversight.tallies import tally_tasks
    from glossator.pages.reports import open_report

    corpus = current_corpus(service(), current_project(Kind.SENTENCES).id)
    values = open_report(corpus, audit.KIND, audit.is_stale)
    tallies = tally_tasks(service(), corpus)
    items = [] if tallies.waiting else audit.open_items(values["report"], corpus, tallies)
    fault = request.args.get("only")
    listed = [item for item in items if fault in (None, item.fault)]
    skip = request.args.get("skip", 0, type=int)
    skip = skip if 0 <= skip < len(listed) else 0
    return render_template(
        "audit.html",
        **values,
        counting=tallies.waiting,
        counts=Counter(item.fault.value for item in items),
        only=fault,
        skip=skip,
        listed=len(listed),
        cards=describe_items(service(), corpus, listed[skip : skip + _PER_PAGE]),
        colours={label["name"]: label["colour"] for label in overview(service(), corpus.project)["labels"]},
    )


@blueprint.post("/settle")
def settle() -> dict[str, Any]:
    from glossator.labelling.corpus import current_corpus
    from glossator.oversight import audit

    corpus, form = current_corpus(service(), current_project(Kind.SENTENCES).id), request.form
    batch = audit.settle(service(), corpus, form.getlist("sentence"), form.get("label", ""), visitor().user)
    return {"batch": batch}
