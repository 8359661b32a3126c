"""Training of the model behind --rating. scripts/train-risk runs it."""
