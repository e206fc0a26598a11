"""Every line of wording is a claim, and has a checker. `claims.py` says how."""
