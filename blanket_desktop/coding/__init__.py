"""Coding rows from a codebook: the user codes some, and a model codes the rest.

The user's work is a frozen `Coding`, and what the model makes of it is a frozen `Learnt`, which
is never saved. A session keeps a `history.Steps[Coding]` and the last `Learnt` of each codebook:

    coding = start.start_coding(dataset)            # slow: embeds. Or `start.coding_of(clustering)`
    book = start.from_column(dataset, "topic")      # or from_names, from_file, from_tree
    steps = Steps(edits.add_codebook(coding, book))
    learnt = learn.learn(steps.current, 0)          # in a thread; the first call is the slow one
    row = queue.next_rows(steps.current, 0, learnt)[0]      # instant, and `learnt` may be stale
    learnt.likeliest(row), learnt.answer(row)               # instant
    steps.push(edits.give(steps.current, row, ["Falls"], book=0))   # instant; then learn again
    figures = assess.assess(learnt)                 # in the thread, after `learn`

A `Learnt` speaks of the codebook that it was made from, `learnt.codebook`. While
`learnt.fits(codebook)`, its codes' places are those of the newer codebook too.
`storage.project` saves and opens a `Coding`, and `storage.recovery.Recovery.keep` takes one.
`findings` has the charts and sentences, `apply` codes a later file, and `exports.registry` lists
what a "Learnt" or an "Applied" can be written as.
"""
