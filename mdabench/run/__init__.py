"""From RunSpecs to stored runs: planning, fitting, ranking, the store and MLflow."""
