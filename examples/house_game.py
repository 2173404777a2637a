"""What a wild joker and a ten-low qualifier do to one Omaha match-up."""

import pokereval as pe

omaha = pe.get_game("omaha-hi-lo")
house_game = omaha.replace(name="house", wild="joker", pot=["high", pe.Part("ace-to-five", "T")])
for game in (omaha, house_game):
    equity = pe.equity(["KsKhQdJd", "Ac4c9h6s"], board="Kd7c2s", game=game).equity[0]
    print(f"{game.name}: the kings take {equity:.1%}")
