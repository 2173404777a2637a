"""Equity: its exact and sampled methods, batches, results and breakdowns.

`equity` reads its arguments into a request, `methods` selects and runs a job for it, and `result`
presents the job's sums. These terms are used throughout the package:

- An *accumulator* is an array of weighted sums over deals, such as each seat's wins.
- A *sink* is the rule by which a kernel adds a scored deal to an accumulator.
- The *general scorer* scores any game, and is slower than the kernels for one `Shape` of game.
- The *basic sampler* is `sampled.sampler.Sampler`, which the other samplers wrap or extend.
- The *hero* is the seat whose hands a method compares with those of the others, its *opponents*.
- A *runout* is one completion of the board.
- Seats are *exchangeable* if symmetry gives them the same equity.
"""
