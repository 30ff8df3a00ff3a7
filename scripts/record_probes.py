"""Record the stock models' answers to the probes. Run it after changing a default model or a probe."""

import json
from pathlib import Path

from glossator_models.encoders import loading, sentence
from glossator_models.encoders.recipe import Recipe
from glossator_models.encoders.stock import StockRuntime
from glossator_models.revision import bertscore

DIMENSIONS = 48


def main() -> None:
    lines = []
    for name in (sentence.ENGLISH, sentence.MULTILINGUAL, *bertscore.MODELS.values()):
        vectors = StockRuntime(Recipe.parse(name), "cpu").vectors(loading.PROBES)[:, :DIMENSIONS]
        rows = ",\n".join(f"    {json.dumps(row)}" for row in vectors.astype(float).round(5).tolist())
        lines.append(f'  "{name}": [\n{rows}\n  ]')
    Path(loading.__file__).with_name("probes.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
