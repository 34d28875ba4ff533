"""SetFit, run by a Python that has it: `python setfit_peer.py JOB.json`.

The job has `model`, `texts`, `labels`, `test_texts`, `test_labels` and `iterations`, which is None
for its default. The last line printed has the accuracy and the processor seconds of training.
"""

import json
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":
    setfit, datasets = import_module("setfit"), import_module("datasets")
    job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    model = setfit.SetFitModel.from_pretrained(job["model"])
    rows = datasets.Dataset.from_dict({"text": job["texts"], "label": job["labels"]})
    with tempfile.TemporaryDirectory() as folder:
        settings = setfit.TrainingArguments(
            output_dir=folder,
            save_strategy="no",
            report_to="none",
            num_iterations=job["iterations"],
        )
        start = time.process_time()
        setfit.Trainer(model=model, args=settings, train_dataset=rows).train()
        seconds = time.process_time() - start
    guesses = model.predict(job["test_texts"], as_numpy=True)
    print(json.dumps([float((guesses == job["test_labels"]).mean()), seconds]))
