"""Fictional loan cases. Each view has one sentence, in the court's set wording, that states what is still owed."""

from dataclasses import dataclass

from glossator_models.documents import Span
from glossator_models.revision.cases import Case

MONTHS = ("March", "April", "May", "June", "July")


@dataclass(frozen=True)
class Loan:
    number: int

    @property
    def owed(self):
        return f"${self.number + 1},{300 + self.number}"

    @property
    def lent(self):
        return f"${self.number + 2},{300 + self.number}"

    @property
    def unpaid(self):
        return f"The borrower repaid $1,000, and {self.owed} remains unpaid."

    @property
    def facts(self):
        return (
            f"On {self.number % 27 + 1} {MONTHS[self.number % 5]} 2023 the lender advanced {self.lent} under a "
            f"written agreement. {self.unpaid} Two letters of demand went unanswered."
        )

    opening = "The agreement is a valid loan. A loan must be repaid when it falls due."
    closing = "The claim is allowed."
    draft = f"{opening} {closing}"

    @property
    def sentence(self):
        return f"The court finds as a fact that {self.owed} remains unpaid."

    @property
    def view(self):
        return f"{self.opening} {self.sentence} {self.closing}"

    @property
    def case(self):
        start = len(self.opening) + 1
        return Case(f"loan-{self.number}", self.facts, self.view, Span(start, start + len(self.sentence)))

    @property
    def record(self):
        return {"id": self.case.id, "facts": self.facts, "view": self.view, "masked": self.case.masked}
