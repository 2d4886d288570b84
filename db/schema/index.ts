export * from "./cards";
export * from "./derived";
export * from "./history";
export * from "./participants";
export * from "./runs";
export * from "./vault";
export * from "./effects";
export * from "./passkeys";
