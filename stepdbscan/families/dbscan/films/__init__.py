"""How a run, a race, a report or a sweep of eps is told and drawn."""
