"""Queries about one hand or range: its final hands, outs and hits, the nuts, and pot odds."""
