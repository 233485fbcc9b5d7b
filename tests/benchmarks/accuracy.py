"""Cross-validated accuracy of the default classifier, beside a tree and a forest."""

# Both lists were fixed before any result was seen. FIGURE is every second public table in
# alphabetical order, less letter (too slow for ten folds) and student-por (student-mat's twin).
FIGURE = (
    "arrhythmia autos breast.w credit.g dermatology hepatitis kr.vs.kp lymph nursery soybean "
    "sponge vote"
)
TUNING = (
    "anneal.orig audiology breast.cancer credit.a cylinder.bands flags iris landsat letter "
    "lung-cancer mushroom postoperative.patient.data splice student-mat student-por tic-tac-toe zoo"
)
