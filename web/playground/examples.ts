// What the playground offers to start from. It opens on the first.
import fit from "../../examples/fit.slang";
import ripples from "../../examples/ripples.slang";
import own from "./examples/own.slang";
import softplus from "./examples/softplus.slang";
import swing from "./examples/swing.slang";
import tiles from "./examples/tiles.slang";
import { photoBinding } from "./files";
import type { Sheet } from "./work";

const oneGroup = { groups: "1,1,1", bind: [] };

export const examples: [Sheet, ...Sheet[]] = [
  {
    id: "tiles",
    title: "A lost gradient",
    view: "picture",
    original: { source: tiles, groups: "16,16,1", bind: [photoBinding, "picture=zeros:256x256"], size: [256, 256] },
    guide: {
      heading: "This fit is stuck, and patois knows why.",
      text: "The tiles learn this photo's colours, but no edge ever turns. The code is legal Slang, and it loses a gradient.",
    },
    solved: {
      heading: "The gradient flows, and the edges find the boat.",
      text: "The Gradients tab holds it against finite differences. Edit anything, or choose another example above.",
    },
  },
  {
    id: "softplus",
    title: "A wrong custom derivative",
    view: "gradients",
    original: { source: softplus, ...oneGroup },
    guide: {
      heading: "One sign is wrong.",
      text: "The gradient check names the derivative at fault. Mend it on line 12, and the check follows as you type.",
    },
  },
  {
    id: "swing",
    title: "What a derivative stores",
    view: "checkpoints",
    original: { source: swing, ...oneGroup },
    guide: {
      heading: "Every thread pays for this tape.",
      text: "Change [PreferCheckpoint] on line 5 to [PreferRecompute], and the picture marks what that saves.",
    },
  },
  {
    id: "fit",
    title: "Descent through a simulation",
    view: "results",
    original: { source: fit, ...oneGroup },
    guide: {
      heading: "One kernel finds the drag on a ball.",
      text: "It runs again after each edit. The Code tab shows the WGSL that your browser is given.",
    },
  },
  {
    id: "ripples",
    title: "A live fragment shader",
    view: "picture",
    original: { source: ripples, ...oneGroup },
    guide: {
      heading: "Each uniform gets a control.",
      text: "Drag in the picture to move the rings, or point at a pixel to read its value.",
    },
  },
  {
    id: "own",
    title: "Your own code",
    view: "results",
    original: { source: own, ...oneGroup },
    guide: {
      heading: "Start from here.",
      text: "Your code stays in this browser. Share puts it into a link.",
    },
  },
];
