// What the site's builder makes of these imports.

declare module "*.slang" {
  const text: string;
  export default text;
}

declare module "*.png" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
