const DOCKET_VARIABLES = /^(DOCKET_|LINEAR_API_KEY$)/i;
const DOCKET_SECRET = /dkt_[a-z_]+_[\w-]{43}/;

/**
 * Returns the environment for a program that Docket starts. It leaves out the variables that Docket reads, and any
 * variable whose value contains a Docket secret.
 */
export function envWithoutCredentials(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(environment).filter(
      ([name, value = ""]) => !DOCKET_VARIABLES.test(name) && !DOCKET_SECRET.test(value),
    ),
  ) as NodeJS.ProcessEnv;
}
