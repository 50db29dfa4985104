"""Costs to compare with, by TPCAP case: 100 T + 5 ∫(a² + v²ω²) dt + 10 ∫δ² dt.

The competition's scorer is not public, so none of these is an official score.
"""

# TPCKC, the winning team's method (Guo et al., doi 10.1109/TVT.2025.3555954). Digitised from the
# vector plots in the GitHub repository Easy121/visTPCKC, which omit cases 7 and 19.
WINNER = {
    1: 1268.7, 2: 1392.1, 3: 1335.4, 4: 1421.0, 5: 802.7, 6: 1340.1, 8: 1261.3,
    9: 1820.4, 10: 1451.8, 11: 1545.8, 12: 1223.0, 13: 1460.4, 14: 1319.2, 15: 1316.1,
    16: 1539.0, 17: 696.2, 18: 878.6, 20: 1754.0,
}  # fmt: skip
