// The files of the project that patois sees: the source, and a photo for it to read.
import photo from "../../examples/harbour.png";

export const folder = "/project";
export const sourceName = "main.slang";
export const sourceUri = `file://${folder}/${sourceName}`;

export const photoName = "photo";
export const photoBinding = `${photoName}=harbour.png`;
export const photoBytes = photo;

export const filesWith = (source: string) => ({ [sourceName]: source, "harbour.png": photo });
