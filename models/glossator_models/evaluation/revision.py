"""The revision table: each system's sentence against the removed one, in the paper's three settings."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean

from sklearn.metrics import roc_auc_score

from glossator_models.artefacts import has_artefact
from glossator_models.errors import InputError
from glossator_models.evaluation import revision_baselines as baselines
from glossator_models.evaluation.revision_bertscore import Outputs, mean_bertscores
from glossator_models.evaluation.revision_cache import folder_for, kept
from glossator_models.progress import Progress, no_progress
from glossator_models.revision import metrics
from glossator_models.revision.bertscore import BertScorer
from glossator_models.revision.cases import Pair
from glossator_models.revision.insertion import insert_sentence
from glossator_models.revision.paper import SETTINGS, PaperModel, Setting
from glossator_models.revision.reviser import Reviser, Revision, train_reviser
from glossator_models.revision.seq2seq import PAPER, Preset
from glossator_models.sentences import detect_language

Row = dict[str, str | float | None]


@dataclass
class RevisionTable:
    """Trains on `training` and scores on `test`. `cache` keeps models, their outputs and BERTScores.

    Without a `reviser`, one is trained. Without an `encoders` folder for its model, BERTScore is left out.
    """

    training: Sequence[Pair]
    test: Sequence[Pair]
    cache: Path
    encoders: Path | None = None
    reviser: Reviser | None = None
    preset: Preset = PAPER
    word_vectors: Path | None = None
    progress: Progress = no_progress
    _revisions: dict[tuple[str, Pair, int | None], Revision] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if not (self.training and self.test):
            raise InputError("The table needs at least one training case and one test case.")
        if shared := {pair.facts for pair in self.training} & {pair.facts for pair in self.test}:
            ids = ", ".join([pair.id for pair in self.test if pair.facts in shared][:5])
            raise InputError(f"Some test cases have the facts of a training case ({ids}). Keep them apart.")

    def rows(self, systems: Collection[str]) -> list[Row]:
        """One row per setting and system. A row has no scores if the setting has no cases to use."""
        rows: list[Row] = []
        scored: list[tuple[Row, Outputs]] = []
        for setting in SETTINGS:
            test = setting.select(self.test)
            for system in systems:
                training = setting.select(self.training) if system == "paper" else self.training
                row: Row = {"setting": setting.name, "system": system, "cases": len(test)}
                rows.append(row)
                row["training_cases"] = 0 if system in ("first-fact", "untrained") else len(training)
                if test and training:
                    sentences = self._sentences(system, setting, test)
                    scored.append((row, outputs := Outputs(sentences, [pair.sentence or "" for pair in test])))
                    row |= _word_scores(outputs, test) | ({} if setting.marked else self._gap_scores(system, test))
        if self.encoders:
            # int8 is off by about 0.003 for one sentence, which is far less than rows differ by.
            scorer = BertScorer.for_language(detect_language(self.test[0].draft), self.encoders, exact=False)
            means = mean_bertscores(scorer, [outputs for _, outputs in scored], self.cache, self.progress)
            for (row, _), mean in zip(scored, means, strict=True):
                row |= {f"bertscore_{name}": round(100 * mean[n], 1) for n, name in enumerate(("p", "r", "f1"))}
        return rows

    def _sentences(self, system: str, setting: Setting, test: Sequence[Pair]) -> list[str]:
        match system:
            case "first-fact":
                return [baselines.first_sentence(pair.facts) for pair in test]
            case "nearest-case":
                return baselines.nearest_case(self.training, test)
            case "consensus":
                return baselines.consensus(self.training, test, setting.marked)
            case "paper":
                return self._paper_sentences(setting, test)
        return [revision.sentence for revision in self._revise(system, test, setting.marked, setting.name)]

    def _paper_sentences(self, setting: Setting, test: Sequence[Pair]) -> list[str]:
        vectors = self.word_vectors
        file = vectors and (vectors.name, vectors.stat().st_size, vectors.stat().st_mtime_ns)
        run = folder_for(self.cache, setting, self.preset, file, *self.training)

        def progress(stage: str, done: int, total: int) -> None:
            self.progress(f"paper, {setting.name}: {stage}", done, total)

        def write() -> list[str]:
            model = PaperModel.train(self.training, setting, self.preset, run, progress, vectors)
            return model.sentences(test, progress)

        return kept(folder_for(run, *test), "sentences", write)

    def _revise(self, system: str, pairs: Sequence[Pair], marked: bool, stage: str) -> list[Revision]:
        reviser = Reviser.untrained() if system == "untrained" else self._trained
        revisions = []
        for pair in pairs:
            position = pair.position if marked else None
            if (key := (system, pair, position)) not in self._revisions:
                self._revisions[key] = reviser.revise(pair.facts, pair.draft, position)
            revisions.append(self._revisions[key])
            self.progress(f"{system}, {stage}", len(revisions), len(pairs))
        return revisions

    @cached_property
    def _trained(self) -> Reviser:
        if self.reviser:
            return self.reviser
        folder = folder_for(self.cache, "default", *self.training)
        if has_artefact(folder):
            return Reviser.load(folder)
        return train_reviser(self.training, folder, self.progress)

    def _gap_scores(self, system: str, test: Sequence[Pair]) -> Row:
        """Finding the gap, and telling a draft from its complete view.

        A missing first sentence gives itself away by taking the opening formula with it, so is not counted.
        The paper's model names no position; the baselines always say "after the first sentence".
        """
        inner = [pair for pair in test if pair.draft[: pair.position].strip()]
        if system == "paper" or not inner:
            return {}
        row: Row = {"gap_cases": len(inner)}
        if system in ("untrained", "default"):
            drafts = self._revise(system, inner, False, "gaps")
            views = self._revise(system, [_completed(pair) for pair in inner], False, "complete views")
            positions = [revision.position for revision in drafts]
            missing = [revision.missing for revision in drafts + views]
            row["auc"] = round(float(roc_auc_score([1] * len(drafts) + [0] * len(views), missing)), 3)
        else:
            positions = [_after_first_sentence(pair.draft) for pair in inner]
        right = [
            pair.draft[:position].rstrip() == pair.draft[: pair.position].rstrip()
            for pair, position in zip(inner, positions, strict=True)
        ]
        return row | {"position": round(100 * fmean(right), 1)}


def _word_scores(outputs: Outputs, test: Sequence[Pair]) -> Row:
    scores = metrics.rouge(*outputs)._asdict() | metrics.bleu(*outputs)._asdict()
    scores["foreign"] = 100 * fmean(
        metrics.has_foreign_number(sentence, pair.facts, pair.draft)
        for sentence, pair in zip(outputs.written, test, strict=True)
    )
    return {name: round(score, 1) for name, score in scores.items()}


def _completed(pair: Pair) -> Pair:
    view = insert_sentence(pair.draft, pair.sentence or "", pair.position or 0)
    return Pair(pair.id, pair.facts, view, None, None)


def _after_first_sentence(draft: str) -> int:
    sentence = baselines.first_sentence(draft)
    return draft.index(sentence) + len(sentence)
