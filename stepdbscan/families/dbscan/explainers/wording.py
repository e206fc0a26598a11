"""What the explainers say. A `_term` and its `_note` are a definition in the side column."""

WORDING = {
    "roles_title": "Core, border and noise",
    "roles_ball": "Draw a ball round a point. Its radius is called ε, and here it is {eps}.",
    "roles_no_ball": (
        "Take all that lies within ε = {eps} of a point. This view cannot draw that ball."
    ),
    "roles_hood": "The points in the ball are the neighbourhood of {point}, written N({point}).",
    "roles_dense": "Where points are dense the ball holds many; where they are thin, few.",
    "roles_count_core": (
        "MinPts says how many are enough: here {min_samples}. Count {point}, itself included."
    ),
    "roles_is_core": "{point} has {n} points within ε. That is enough, so {point} is a core.",
    "roles_is_core_one": "One point is enough, so {point} is a core by itself.",
    "roles_count_border": "Now {point}. It has only {n} within ε, so it is no core.",
    "roles_is_border": "But it lies in the ball of core {core}. That makes it a border point.",
    "roles_count_noise": "And {point}? It has only {n} within ε, so it is no core.",
    "roles_is_noise": "Nor does any core's ball hold it. {point} is noise.",
    "roles_no_core": "A core has MinPts = {min_samples} points within ε. This data has no core.",
    "roles_no_border": "A border point is no core, but lies in a core's ball. This data has none.",
    "roles_no_noise": "Noise lies in no core's ball. This data has none.",
    "roles_all_core": "Count every point in this way, and {n} turn out to be cores.",
    "roles_all_core_one": "Count every point in this way, and it is the only core.",
    "roles_all_border": "{n} other points lie within ε of a core: the border points.",
    "roles_all_border_one": "One other point lies within ε of a core: the border point.",
    "roles_all_noise": "The {n} points that are left are noise.",
    "roles_all_noise_one": "The one point that is left is noise.",
    "roles_ball_term": "neighbourhood N(p)",
    "roles_ball_note": "all points within ε of p, with p itself",
    "roles_core_term": "core",
    "roles_core_note": "its neighbourhood has at least MinPts points",
    "roles_border_term": "border",
    "roles_border_note": "no core, but within ε of one",
    "roles_noise_term": "noise",
    "roles_noise_note": "neither core nor border",
    "reach_title": "Reachable and connected",
    "reach_opening": "Cores are solid, border points are hollow, and noise is crossed.",
    "reach_core": "Start from a core, {point}.",
    "reach_direct": (
        "{point} lies in its ball, so {point} is directly density-reachable from {core}."
    ),
    "reach_hop": "{point} is a core too, so the ball can hop on, from core to core.",
    "reach_chain": "A chain of such hops leads to {point}: it is density-reachable from {core}.",
    "reach_back": "Can we hop back? {point} has only {n} within ε, so it is no core.",
    "reach_one_way": (
        "Only cores reach others, so {core} is not reachable from {point}. It goes one way."
    ),
    "reach_fork": "From {core}, a second chain leads to {b}.",
    "reach_connected": "One core, {core}, reaches both {a} and {b}: they are density-connected.",
    "reach_connected_only": (
        "Neither end reaches the other, but {core} reaches both: they are density-connected."
    ),
    "reach_cluster": (
        "All {n} points that {core} reaches are connected in this way. That is a cluster."
    ),
    "reach_others": "Cores that {core} cannot reach make {n} more clusters.",
    "reach_others_one": "The cores that {core} cannot reach make one more cluster.",
    "reach_no_cores": "Only cores reach other points, and this data has none. Try a larger ε.",
    "reach_no_neighbours": (
        "No core has another point within ε, so nothing is reached. Try a larger ε."
    ),
    "reach_no_chain": "A chain of such hops makes a point density-reachable. None is needed here.",
    "reach_no_border": "A border point could not hop back, but this data has none.",
    "reach_two_ways": (
        "This chain ends at a core, so it leads back too. From a border point it would not."
    ),
    "reach_no_fork": (
        "Two points that one core reaches are density-connected. No second chain starts here."
    ),
    "reach_direct_term": "directly density-reachable",
    "reach_direct_note": "q from p: p is a core, and its ball holds q",
    "reach_chain_term": "density-reachable",
    "reach_chain_note": "q from p: a chain of direct hops leads from p to q",
    "reach_connected_term": "density-connected",
    "reach_connected_note": "p and q: both are reachable from one core",
    "reach_cluster_term": "cluster",
    "reach_cluster_note": "a largest set of density-connected points",
    "kdist_title": "The k-distance curve",
    "kdist_grow": (
        "What ε would make {point} a core? Grow its ball until it holds {min_samples} points."
    ),
    "kdist_bar": (
        "It takes a radius of {distance} to reach {k} more: its {k}-distance. Make that a bar."
    ),
    "kdist_bar_weighted": "It takes a radius of {distance}: its {k}-distance. Make that a bar.",
    "kdist_grow_far": "{point} has less company, so its ball must grow much further.",
    "kdist_bar_far": "Its {k}-distance is {distance}: a tall bar.",
    "kdist_all": "Do the same for every point.",
    "kdist_sample": "Do the same for every point. {n} of the bars are drawn.",
    "kdist_sort": "Now sort the bars. Their tops form the k-distance curve.",
    "kdist_knee": "It bends most at {knee}: the knee. The loneliest points lie beyond it.",
    "kdist_line": "Raise a line to ε = {eps}. A point is a core as soon as its bar fits under it.",
    "kdist_near": "A little above the knee, ε makes {n} points cores, and leaves out {rest}.",
    "kdist_under": "This ε is under the knee: it makes {n} points cores, and leaves out {rest}.",
    "kdist_over": "This ε is far above the knee: it makes {n} points cores, and leaves out {rest}.",
    "kdist_trivial": "With MinPts = 1 every point is a core at any ε, so there is no curve.",
    "kdist_too_few": (
        "No ball can hold MinPts = {min_samples} of these points, so there is no curve."
    ),
    "kdist_all_zero": "Each point has enough others at its very place, so the curve is flat at 0.",
    "kdist_x": "points",
    "metrics_title": "The shape of the ball",
    "metrics_opening": "Who is within ε of {point}? That depends on how distance is measured.",
    "metrics_no_ball": "A ball in {n} dimensions cannot be drawn, so watch who is ringed.",
    "metrics_manhattan": "Manhattan distance walks along the axes, and adds up the legs.",
    "metrics_manhattan_ball": "Its ball is a diamond, which holds {n} here.",
    "metrics_euclidean": "Euclidean distance, the usual one, cuts the corner.",
    "metrics_euclidean_ball": "The ball swells to a circle, and holds {n}.",
    "metrics_chebyshev": "Chebyshev distance counts only the longest leg.",
    "metrics_chebyshev_ball": "Now it is a square, and holds {n}.",
    "metrics_back": "Shrink it back, and those neighbours leave again.",
    "metrics_back_flips": "Shrink it back, and neighbours leave until {point} is no core.",
    "metrics_manhattan_cores": "Over all the points, the diamond gives {found}.",
    "metrics_euclidean_cores": "With the same ε, the circle gives {found}.",
    "metrics_chebyshev_cores": (
        "The square gives {found}. So choose the distance first, and then ε."
    ),
    "metrics_found": "{cores} cores in {n} clusters",
    "metrics_found_one": "{cores} cores in one cluster",
    "metrics_no_coordinates": (
        "This data gives distances and no coordinates, so its metric is fixed."
    ),
    "metrics_one_column": "On a line these distances all agree. It takes two columns to part them.",
    "metrics_no_difference": "At this ε, diamond, circle and square all hold the same neighbours.",
    "metrics_manhattan_term": "Manhattan",
    "metrics_manhattan_note": "|Δx| + |Δy|",
    "metrics_euclidean_term": "Euclidean",
    "metrics_euclidean_note": "√(Δx² + Δy²)",
    "metrics_chebyshev_term": "Chebyshev",
    "metrics_chebyshev_note": "max(|Δx|, |Δy|)",
    "dims_title": "Many dimensions",
    "dims_opening": (
        "Stand at the ringed point, and draw each other point at its distance from there."
    ),
    "dims_sample": "Take {n} of the points, and draw each at its distance from the ringed one.",
    "dims_near": "In {n} dimensions, its nearest is {share}% as far away as its farthest.",
    "dims_near_one": "In one dimension, its nearest is {share}% as far away as its farthest.",
    "dims_curve": "And the k-distance curve starts at {share}% of its top.",
    "dims_random": "Now give each point more columns, of random numbers that mean nothing.",
    "dims_own": "Now add the data's other columns, a few at a time.",
    "dims_closing": "Each adds to every distance, so near and far close up.",
    "dims_going": "Each adds to every distance.",
    "dims_far": "In {n} dimensions, the nearest is {share}% as far away as the farthest.",
    "dims_flat": "The curve starts at {share}%: the knee has flattened, and no ε stands out.",
    "dims_bent": "The curve now starts at {share}%, so this data keeps some contrast.",
    "dims_no_coordinates": (
        "This data gives distances and no coordinates, so it has no columns to add to."
    ),
    "dims_too_few": "This data has too few different points to compare near with far.",
    "dims_count": "{n} dimensions",
    "dims_count_one": "1 dimension",
    "dims_ratio": "nearest ÷ farthest = {share}%",
    "dims_nearest": "nearest",
    "dims_farthest": "farthest",
    "dims_axis": "{k}-distance, % of the top",
}
