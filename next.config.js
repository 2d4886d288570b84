/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  // On loopback, compressing takes longer than sending.
  compress: false,
  images: { unoptimized: true },
  // `npm test` checks the types, and a first start should not wait for that.
  typescript: { ignoreBuildErrors: true },
  turbopack: {
    root: import.meta.dirname,
    rules: {
      "route-table.ts": {
        condition: { all: ["browser", "production", { not: "foreign" }] },
        loaders: ["./bin/setup/route-table.js"],
        as: "*.js",
      },
    },
  },
  devIndicators: false,
  agentRules: false,
  // Minified whole, a page's scripts are smaller.
  experimental: { agentUpgrade: false, turbopackMinifyBeforeChunking: false },
};

export default config;
