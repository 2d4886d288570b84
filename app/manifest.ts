import type { MetadataRoute } from "next";

/** The web app manifest, which lets a browser install Docket as an app with its own window and Dock icon. */
export default function manifest(): MetadataRoute.Manifest {
  return {
    id: "/",
    name: "Docket",
    short_name: "Docket",
    description: "Your board, and the work that your agents hand in",
    start_url: "/",
    display: "standalone",
    background_color: "#f7f7f8",
    icons: [
      { src: "/icon.svg", type: "image/svg+xml", sizes: "any" },
      ...[192, 512].map((size) => ({
        src: `/icon-${size}.png`,
        type: "image/png",
        sizes: `${size}x${size}`,
      })),
    ],
    shortcuts: [
      { name: "Review", url: "/review" },
      { name: "Board", url: "/board" },
      { name: "Inbox", url: "/inbox" },
    ],
  };
}
