"""From override text and YAML to RunSpecs."""
