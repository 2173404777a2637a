"""All-in results from the text hand histories of PokerStars and GGPoker.

Here a *hand* is the record of one deal, and a player's cards are its *hole cards*. An *all-in* is a
hand whose betting ended before the river with two or more live players.
"""
