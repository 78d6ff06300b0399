declare const grammar: { name: string; language: unknown; nodeTypeInfo: object[] };
export = grammar;
