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

# Not a published record: the lowest cost that an early prototype of trajopt reached.
BEST_KNOWN = {
    1: 1259.2, 2: 1388.7, 3: 1331.6, 4: 1204.7, 5: 810.7, 6: 1336.6, 7: 4735.2,
    8: 1258.4, 9: 1761.4, 10: 1447.6, 11: 1542.8, 12: 1220.0, 13: 1369.8, 14: 1315.9,
    15: 1312.4, 16: 1459.5, 17: 702.4, 18: 895.7, 19: 3205.9, 20: 1753.3,
}  # fmt: skip
