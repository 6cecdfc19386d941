# The linear regression problems of NIST's Statistical Reference Datasets (StRD),
# https://www.itl.nist.gov/div898/strd/lls/lls.shtml. Data and certified values are NIST's,
# digit for digit. Each case names the maker of its data.
version: 1
cases:
  - id: nist-norris
    method: ols
    source: NIST StRD, Norris; J. Norris, NIST
    why: A straight line through calibration data. Any sound method gets nearly every digit.
    benchmark: NIST Norris
    options: {intercept: first}
    given:
      x: [
        0.2, 337.4, 118.2, 884.6, 10.1, 226.5, 666.3, 996.3, 448.6, 777.0, 558.2, 0.4, 0.6, 775.5,
        666.9, 338.0, 447.5, 11.6, 556.0, 228.1, 995.8, 887.6, 120.2, 0.3, 0.3, 556.8, 339.1, 887.2,
        999.0, 779.0, 11.1, 118.3, 229.2, 669.1, 448.9, 0.5]
    inputs:
      X: powers(x, 1)
      y: [
        0.1, 338.8, 118.1, 888.0, 9.2, 228.1, 668.5, 998.5, 449.1, 778.9, 559.2, 0.3, 0.1, 778.1,
        668.8, 339.3, 448.9, 10.8, 557.7, 228.3, 998.0, 888.8, 119.6, 0.3, 0.6, 557.6, 339.3, 888.0,
        998.5, 778.9, 10.2, 117.6, 228.9, 668.4, 449.2, 0.2]
    let:
      tss: sum((y - mean(y))^2)
      variance: rss / 34
    expect:
      rank - 1: 1
      36 - rank: 34
    printed:
      coef: [-0.262323073774029, 1.00211681802045]
      sqrt(variance * diag(inv(design.T @ design))): [0.232818234301152, 0.429796848199937E-03]
      rss: 26.6173985294224
      variance: 0.782864662630069
      sqrt(variance): 0.884796396144373
      1 - rss / tss: 0.999993745883712
      tss - rss: 4255954.13232369
      (tss - rss) / 1: 4255954.13232369
      (tss - rss) / 1 / variance: 5436385.54079785

  - id: nist-pontius
    method: ols
    source: NIST StRD, Pontius; P. Pontius, NIST
    why: A quadratic whose columns differ in scale by twelve orders of magnitude.
    benchmark: NIST Pontius
    options: {intercept: first}
    given:
      x: [
        150000, 300000, 450000, 600000, 750000, 900000, 1050000, 1200000, 1350000, 1500000, 1650000,
        1800000, 1950000, 2100000, 2250000, 2400000, 2550000, 2700000, 2850000, 3000000, 150000,
        300000, 450000, 600000, 750000, 900000, 1050000, 1200000, 1350000, 1500000, 1650000,
        1800000, 1950000, 2100000, 2250000, 2400000, 2550000, 2700000, 2850000, 3000000]
    inputs:
      X: powers(x, 2)
      y: [
        .11019, .21956, .32949, .43899, .54803, .65694, .76562, .87487, .98292, 1.09146, 1.20001,
        1.30822, 1.41599, 1.52399, 1.63194, 1.73947, 1.84646, 1.95392, 2.06128, 2.16844, .11052,
        .22018, .32939, .43886, .54798, .65739, .76596, .87474, .98300, 1.09150, 1.20004, 1.30818,
        1.41613, 1.52408, 1.63159, 1.73965, 1.84696, 1.95445, 2.06177, 2.16829]
    let:
      tss: sum((y - mean(y))^2)
      variance: rss / 37
    expect:
      rank - 1: 2
      40 - rank: 37
    printed:
      coef: [0.673565789473684E-03, 0.732059160401003E-06, -0.316081871345029E-14]
      sqrt(variance * diag(inv(design.T @ design))): [
        0.107938612033077E-03, 0.157817399981659E-09, 0.486652849992036E-16]
      rss: 0.155761768796992E-05
      variance: 0.420977753505385E-07
      sqrt(variance): 0.205177424076185E-03
      1 - rss / tss: 0.999999900178537
      tss - rss: 15.6040343244198
      (tss - rss) / 2: 7.80201716220991
      (tss - rss) / 2 / variance: 185330865.995752

  - id: nist-noint1
    method: ols
    source: NIST StRD, NoInt1; K. Eberhardt, NIST
    why: A line through the origin, on data that lie exactly on a line with an intercept.
    benchmark: NIST NoInt1
    given:
      x: [60, 61, 62, 63, 64, 65, 66, 67, 68, 69, 70]
    inputs:
      X: powers(x, 1)
      y: [130, 131, 132, 133, 134, 135, 136, 137, 138, 139, 140]
    let:
      tss: y @ y
      variance: rss / 10
    expect:
      rank: 1
      11 - rank: 10
    printed:
      coef: [2.07438016528926]
      sqrt(variance * diag(inv(design.T @ design))): [0.165289256198347E-01]
      rss: 127.272727272727
      variance: 12.7272727272727
      sqrt(variance): 3.56753034006338
      1 - rss / tss: 0.999365492298663
      tss - rss: 200457.727272727
      (tss - rss) / 1: 200457.727272727
      (tss - rss) / 1 / variance: 15750.2500000000

  - id: nist-noint2
    method: ols
    source: NIST StRD, NoInt2; K. Eberhardt, NIST
    why: A line through the origin on three rows. Its total sum of squares is not centred.
    benchmark: NIST NoInt2
    given:
      x: [4, 5, 6]
    inputs:
      X: powers(x, 1)
      y: [3, 4, 4]
    let:
      tss: y @ y
      variance: rss / 2
    expect:
      rank: 1
      3 - rank: 2
    printed:
      coef: [0.727272727272727]
      sqrt(variance * diag(inv(design.T @ design))): [0.420827318078432E-01]
      rss: 0.272727272727273
      variance: 0.136363636363636
      sqrt(variance): 0.369274472937998
      1 - rss / tss: 0.993348115299335
      tss - rss: 40.7272727272727
      (tss - rss) / 1: 40.7272727272727
      (tss - rss) / 1 / variance: 298.6666666666667

  - id: nist-filip
    method: ols
    source: NIST StRD, Filip; A. Filippelli, NIST
    why: A polynomial of degree 10, so ill-conditioned that solvers often drop a column.
    benchmark: NIST Filip
    options: {intercept: first}
    given:
      x: [
        -6.860120914, -4.324130045, -4.358625055, -4.358426747, -6.955852379, -6.661145254,
        -6.355462942, -6.118102026, -7.115148017, -6.815308569, -6.519993057, -6.204119983,
        -5.853871964, -6.109523091, -5.79832982, -5.482672118, -5.171791386, -4.851705903,
        -4.517126416, -4.143573228, -3.709075441, -3.499489089, -6.300769497, -5.953504836,
        -5.642065153, -5.031376979, -4.680685696, -4.329846955, -3.928486195, -8.56735134,
        -8.363211311, -8.107682739, -7.823908741, -7.522878745, -7.218819279, -6.920818754,
        -6.628932138, -6.323946875, -5.991399828, -8.781464495, -8.663140179, -8.473531488,
        -8.247337057, -7.971428747, -7.676129393, -7.352812702, -7.072065318, -6.774174009,
        -6.478861916, -6.159517513, -6.835647144, -6.53165267, -6.224098421, -5.910094889,
        -5.598599459, -5.290645224, -4.974284616, -4.64454848, -4.290560426, -3.885055584,
        -3.408378962, -3.13200249, -8.726767166, -8.66695597, -8.511026475, -8.165388579,
        -7.886056648, -7.588043762, -7.283412422, -6.995678626, -6.691862621, -6.392544977,
        -6.067374056, -6.684029655, -6.378719832, -6.065855188, -5.752272167, -5.132414673,
        -4.811352704, -4.098269308, -3.66174277, -3.2644011]
    inputs:
      X: powers(x, 10)
      y: [
        0.8116, 0.9072, 0.9052, 0.9039, 0.8053, 0.8377, 0.8667, 0.8809, 0.7975, 0.8162, 0.8515,
        0.8766, 0.8885, 0.8859, 0.8959, 0.8913, 0.8959, 0.8971, 0.9021, 0.909, 0.9139, 0.9199,
        0.8692, 0.8872, 0.89, 0.891, 0.8977, 0.9035, 0.9078, 0.7675, 0.7705, 0.7713, 0.7736, 0.7775,
        0.7841, 0.7971, 0.8329, 0.8641, 0.8804, 0.7668, 0.7633, 0.7678, 0.7697, 0.77, 0.7749,
        0.7796, 0.7897, 0.8131, 0.8498, 0.8741, 0.8061, 0.846, 0.8751, 0.8856, 0.8919, 0.8934,
        0.894, 0.8957, 0.9047, 0.9129, 0.9209, 0.9219, 0.7739, 0.7681, 0.7665, 0.7703, 0.7702,
        0.7761, 0.7809, 0.7961, 0.8253, 0.8602, 0.8809, 0.8301, 0.8664, 0.8834, 0.8898, 0.8964,
        0.8963, 0.9074, 0.9119, 0.9228]
    let:
      tss: sum((y - mean(y))^2)
      variance: rss / 71
    expect:
      rank - 1: 10
      82 - rank: 71
    printed:
      coef: [
        -1467.48961422980, -2772.17959193342, -2316.37108160893, -1127.97394098372,
        -354.478233703349, -75.1242017393757, -10.8753180355343, -1.06221498588947,
        -0.670191154593408E-01, -0.246781078275479E-02, -0.402962525080404E-04]
      sqrt(variance * diag(inv(design.T @ design))): [
        298.084530995537, 559.779865474950, 466.477572127796, 227.204274477751, 71.6478660875927,
        15.2897178747400, 2.23691159816033, 0.221624321934227, 0.142363763154724E-01,
        0.535617408889821E-03, 0.896632837373868E-05]
      rss: 0.795851382172941E-03
      variance: 0.112091743968020E-04
      sqrt(variance): 0.334801051324544E-02
      1 - rss / tss: 0.996727416185620
      tss - rss: 0.242391619837339
      (tss - rss) / 10: 0.242391619837339E-01
      (tss - rss) / 10 / variance: 2162.43954511489

  - id: nist-longley
    method: ols
    source: NIST StRD, Longley; J. W. Longley (1967), J. Amer. Statist. Assoc. 62
    why: Six nearly collinear economic series, on which the normal equations lose digits.
    benchmark: NIST Longley
    options: {intercept: first}
    inputs:
      X:
        - [83.0, 234289, 2356, 1590, 107608, 1947]
        - [88.5, 259426, 2325, 1456, 108632, 1948]
        - [88.2, 258054, 3682, 1616, 109773, 1949]
        - [89.5, 284599, 3351, 1650, 110929, 1950]
        - [96.2, 328975, 2099, 3099, 112075, 1951]
        - [98.1, 346999, 1932, 3594, 113270, 1952]
        - [99.0, 365385, 1870, 3547, 115094, 1953]
        - [100.0, 363112, 3578, 3350, 116219, 1954]
        - [101.2, 397469, 2904, 3048, 117388, 1955]
        - [104.6, 419180, 2822, 2857, 118734, 1956]
        - [108.4, 442769, 2936, 2798, 120445, 1957]
        - [110.8, 444546, 4681, 2637, 121950, 1958]
        - [112.6, 482704, 3813, 2552, 123366, 1959]
        - [114.2, 502601, 3931, 2514, 125368, 1960]
        - [115.7, 518173, 4806, 2572, 127852, 1961]
        - [116.9, 554894, 4007, 2827, 130081, 1962]
      y: [
        60323, 61122, 60171, 61187, 63221, 63639, 64989, 63761, 66019, 67857, 68169, 66513, 68655,
        69564, 69331, 70551]
    let:
      tss: sum((y - mean(y))^2)
      variance: rss / 9
    expect:
      rank - 1: 6
      16 - rank: 9
    printed:
      coef: [
        -3482258.63459582, 15.0618722713733, -0.358191792925910E-01, -2.02022980381683,
        -1.03322686717359, -0.511041056535807E-01, 1829.15146461355]
      sqrt(variance * diag(inv(design.T @ design))): [
        890420.383607373, 84.9149257747669, 0.334910077722432E-01, 0.488399681651699,
        0.214274163161675, 0.226073200069370, 455.478499142212]
      rss: 836424.055505915
      variance: 92936.0061673238
      sqrt(variance): 304.854073561965
      1 - rss / tss: 0.995479004577296
      tss - rss: 184172401.944494
      (tss - rss) / 6: 30695400.3240823
      (tss - rss) / 6 / variance: 330.285339234588

  - id: nist-wampler1
    method: ols
    source: NIST StRD, Wampler1; R. H. Wampler (1970), J. Amer. Statist. Assoc. 65
    why: A quintic that fits whole numbers exactly, so every error is the solver's.
    benchmark: NIST Wampler1
    options: {intercept: first}
    given:
      x: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
    inputs:
      X: powers(x, 5)
      y: [
        1, 6, 63, 364, 1365, 3906, 9331, 19608, 37449, 66430, 111111, 177156, 271453, 402234,
        579195, 813616, 1118481, 1508598, 2000719, 2613660, 3368421]
    let:
      tss: sum((y - mean(y))^2)
      variance: rss / 15
    expect:
      rank - 1: 5
      21 - rank: 15
      variance: 0  # F is certified as infinite
    printed:
      coef: [
        1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000,
        1.00000000000000]
      sqrt(variance * diag(inv(design.T @ design))): [
        0.000000000000000, 0.000000000000000, 0.000000000000000, 0.000000000000000,
        0.000000000000000, 0.000000000000000]
      rss: 0.000000000000000
      variance: 0.000000000000000
      sqrt(variance): 0.000000000000000
      1 - rss / tss: 1.00000000000000
      tss - rss: 18814317208116.7
      (tss - rss) / 5: 3762863441623.33

  - id: nist-wampler2
    method: ols
    source: NIST StRD, Wampler2; R. H. Wampler (1970), J. Amer. Statist. Assoc. 65
    why: A quintic that fits decimals exactly, with coefficients of falling size.
    benchmark: NIST Wampler2
    options: {intercept: first}
    given:
      x: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
    inputs:
      X: powers(x, 5)
      y: [
        1.00000, 1.11111, 1.24992, 1.42753, 1.65984, 1.96875, 2.38336, 2.94117, 3.68928, 4.68559,
        6.00000, 7.71561, 9.92992, 12.75603, 16.32384, 20.78125, 26.29536, 33.05367, 41.26528,
        51.16209, 63.00000]
    let:
      tss: sum((y - mean(y))^2)
      variance: rss / 15
    expect:
      rank - 1: 5
      21 - rank: 15
      variance: 0  # F is certified as infinite
    printed:
      coef: [
        1.00000000000000, 0.100000000000000, 0.100000000000000E-01, 0.100000000000000E-02,
        0.100000000000000E-03, 0.100000000000000E-04]
      sqrt(variance * diag(inv(design.T @ design))): [
        0.000000000000000, 0.000000000000000, 0.000000000000000, 0.000000000000000,
        0.000000000000000, 0.000000000000000]
      rss: 0.000000000000000
      variance: 0.000000000000000
      sqrt(variance): 0.000000000000000
      1 - rss / tss: 1.00000000000000
      tss - rss: 6602.91858365167
      (tss - rss) / 5: 1320.58371673033

  - id: nist-wampler3
    method: ols
    source: NIST StRD, Wampler3; R. H. Wampler (1970), J. Amer. Statist. Assoc. 65
    why: Wampler1 with a residual added that leaves the coefficients as they were.
    benchmark: NIST Wampler3
    options: {intercept: first}
    given:
      x: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
    inputs:
      X: powers(x, 5)
      y: [
        760., -2042., 2111., -1684., 3888., 1858., 11379., 17560., 39287., 64382., 113159., 175108.,
        273291., 400186., 581243., 811568., 1121004., 1506550., 2002767., 2611612., 3369180.]
    let:
      tss: sum((y - mean(y))^2)
      variance: rss / 15
    expect:
      rank - 1: 5
      21 - rank: 15
    printed:
      coef: [
        1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000,
        1.00000000000000]
      sqrt(variance * diag(inv(design.T @ design))): [
        2152.32624678170, 2363.55173469681, 779.343524331583, 101.475507550350, 5.64566512170752,
        0.112324854679312]
      rss: 83554268.0000000
      variance: 5570284.53333333
      sqrt(variance): 2360.14502379268
      1 - rss / tss: 0.999995559025820
      tss - rss: 18814317208116.7
      (tss - rss) / 5: 3762863441623.33
      (tss - rss) / 5 / variance: 675524.458240122

  - id: nist-wampler4
    method: ols
    source: NIST StRD, Wampler4; R. H. Wampler (1970), J. Amer. Statist. Assoc. 65
    why: The residual of Wampler3 times 100. A large residual magnifies the solver's error.
    benchmark: NIST Wampler4
    options: {intercept: first}
    given:
      x: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
    inputs:
      X: powers(x, 5)
      y: [
        75901, -204794, 204863, -204436, 253665, -200894, 214131, -185192, 221249, -138370, 315911,
        -27644, 455253, 197434, 783995, 608816, 1370781, 1303798, 2205519, 2408860, 3444321]
    let:
      tss: sum((y - mean(y))^2)
      variance: rss / 15
    expect:
      rank - 1: 5
      21 - rank: 15
    printed:
      coef: [
        1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000,
        1.00000000000000]
      sqrt(variance * diag(inv(design.T @ design))): [
        215232.624678170, 236355.173469681, 77934.3524331583, 10147.5507550350, 564.566512170752,
        11.2324854679312]
      rss: 835542680000.000
      variance: 55702845333.3333
      sqrt(variance): 236014.502379268
      1 - rss / tss: 0.957478440825662
      tss - rss: 18814317208116.7
      (tss - rss) / 5: 3762863441623.33
      (tss - rss) / 5 / variance: 67.5524458240122

  - id: nist-wampler5
    method: ols
    source: NIST StRD, Wampler5; R. H. Wampler (1970), J. Amer. Statist. Assoc. 65
    why: The residual of Wampler3 times 10,000, which swamps the fit.
    benchmark: NIST Wampler5
    options: {intercept: first}
    given:
      x: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
    inputs:
      X: powers(x, 5)
      y: [
        7590001, -20479994, 20480063, -20479636, 25231365, -20476094, 20489331, -20460392, 18417449,
        -20413570, 20591111, -20302844, 18651453, -20077766, 21059195, -19666384, 26348481,
        -18971402, 22480719, -17866340, 10958421]
    let:
      tss: sum((y - mean(y))^2)
      variance: rss / 15
    expect:
      rank - 1: 5
      21 - rank: 15
    printed:
      coef: [
        1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000,
        1.00000000000000]
      sqrt(variance * diag(inv(design.T @ design))): [
        21523262.4678170, 23635517.3469681, 7793435.24331583, 1014755.07550350, 56456.6512170752,
        1123.24854679312]
      rss: 0.835542680000000E+16
      variance: 557028453333333.
      sqrt(variance): 23601450.2379268
      1 - rss / tss: 0.224668921574940E-02
      tss - rss: 18814317208116.7
      (tss - rss) / 5: 3762863441623.33
      (tss - rss) / 5 / variance: 6.75524458240122E-03
    refutes:  # NIST prints this F to 17 digits, two more than it certifies. The last is wrong.
      (tss - rss) / 5 / variance: 6.7552445824012241E-03
