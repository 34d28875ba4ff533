"""The parts from which a risk model is handed over: its reports, calculator and points chart."""
