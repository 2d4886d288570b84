// Preloaded into a server, to have it live DAYS_AGO days in the past.
const behind = Number(process.env.DAYS_AGO) * 86_400_000;
const realNow = Date.now;

Date.now = () => realNow() - behind;
globalThis.Date = new Proxy(Date, {
  construct: (Real, given, target) =>
    Reflect.construct(Real, given.length > 0 ? given : [Date.now()], target),
});
