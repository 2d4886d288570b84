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
  experimental: {
    agentUpgrade: false,
    // Loading every page at the start would hold up the first answer.
    preloadEntriesOnStart: false,
    // In a few large files that are minified whole, a page's scripts are smaller.
    turbopackMinifyBeforeChunking: false,
    turbopackChunking: { minChunkSize: 300_000, maxMergeChunkSize: 1_000_000 },
  },
};

export default config;
