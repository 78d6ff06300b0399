implementing lights;

extension Light { public float dimmed() { helper(); return hidden; } }
