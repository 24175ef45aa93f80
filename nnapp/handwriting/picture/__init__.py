"""From a photo or scan to ink."""
