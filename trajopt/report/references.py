"""The works that a report cites. Its wording names one as `{cite_KEY}`."""

REFERENCES = {
    "bock": "H. G. Bock and K. J. Plitt. A multiple shooting algorithm for direct solution of"
    " optimal control problems. IFAC Proceedings Volumes 17(2), 1603–1608, 1984.",
    "kelly": "M. Kelly. An introduction to trajectory optimization: how to do your own direct"
    " collocation. SIAM Review 59(4), 849–904, 2017.",
    "mercy": "T. Mercy, R. Van Parys and G. Pipeleers. Spline-based motion planning for autonomous"
    " guided vehicles in a dynamic environment. IEEE Transactions on Control Systems Technology"
    " 26(6), 2182–2189, 2018.",
    "ipopt": "A. Wächter and L. T. Biegler. On the implementation of an interior-point filter"
    " line-search algorithm for large-scale nonlinear programming. Mathematical Programming"
    " 106(1), 25–57, 2006.",
    "casadi": "J. A. E. Andersson, J. Gillis, G. Horn, J. B. Rawlings and M. Diehl. CasADi: a"
    " software framework for nonlinear optimization and optimal control. Mathematical Programming"
    " Computation 11(1), 1–36, 2019.",
    "reeds": "J. A. Reeds and L. A. Shepp. Optimal paths for a car that goes both forwards and"
    " backwards. Pacific Journal of Mathematics 145(2), 367–393, 1990.",
    "karaman": "S. Karaman and E. Frazzoli. Sampling-based algorithms for optimal motion planning."
    " The International Journal of Robotics Research 30(7), 846–894, 2011.",
    "kuffner": "J. J. Kuffner and S. M. LaValle. RRT-Connect: an efficient approach to single-query"
    " path planning. IEEE International Conference on Robotics and Automation, 995–1001, 2000.",
    "dolgov": "D. Dolgov, S. Thrun, M. Montemerlo and J. Diebel. Practical search techniques in"
    " path planning for autonomous driving. AAAI Workshop on Search in Artificial Intelligence and"
    " Robotics, 2008.",
}
