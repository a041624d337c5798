"""Chart builders: data in, a Vega-Lite spec out."""
