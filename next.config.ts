import type { NextConfig } from "next";

const config: NextConfig = {
  poweredByHeader: false,
  // On loopback, compressing takes longer than sending.
  compress: false,
  images: { unoptimized: true },
  // Otherwise a lockfile in a parent folder would be taken for the project's root.
  turbopack: { root: __dirname },
  devIndicators: false,
  agentRules: false,
  experimental: { agentUpgrade: false },
};

export default config;
