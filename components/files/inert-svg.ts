const SVG = "http://www.w3.org/2000/svg";

/**
 * An address for an SVG at which its scripts never run. Opened in a tab of its own, an SVG is a page.
 * So it is put, as an image, inside an empty SVG of the same size.
 */
export async function inertSvgAddress(file: Blob): Promise<string> {
  // DOMParser would set up the drawing's event handlers, which the page's policy then has to refuse.
  const [root = ""] = /<svg\s[^>]*/.exec(await file.text()) ?? [];
  const attribute = (name: string) => new RegExp(`\\s${name}\\s*=\\s*["']([^"']*)`).exec(root)?.[1];
  const frame = document.createElementNS(SVG, "svg");
  for (const name of ["width", "height"]) {
    const size = attribute(name);
    if (size) frame.setAttribute(name, size);
  }
  const [, , width, height] =
    attribute("viewBox")
      ?.trim()
      .split(/[\s,]+/) ?? [];
  if (width && height) frame.setAttribute("viewBox", `0 0 ${width} ${height}`);

  const image = frame.appendChild(document.createElementNS(SVG, "image"));
  image.setAttribute("width", "100%");
  image.setAttribute("height", "100%");
  image.setAttribute("href", await toDataUrl(file));
  return toDataUrl(new Blob([new XMLSerializer().serializeToString(frame)], { type: "image/svg+xml" }));
}

export function toDataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error("The browser could not read the file."));
    reader.readAsDataURL(blob);
  });
}
