/** A failure whose message says all that the user needs. */
export class Failure extends Error {}

/** Runs a script's body. A `Failure` ends it without a stack trace. */
export async function script(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    console.error(error.message);
    process.exit(1);
  }
}
