"""The Monte Carlo methods. `factory.create_sampling_job` selects among them."""
