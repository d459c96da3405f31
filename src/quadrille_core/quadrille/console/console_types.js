// The shapes of what the server sends. Lists of robots are in the scenario's order.

/**
 * @typedef {object} Card An order, as console/orders.py gives it.
 * @property {string} id
 * @property {string} given_to The robot that it was given to, or "anyone".
 * @property {string} robot The robot that has it now.
 * @property {string} text
 * @property {"queued" | "running" | "done" | "failed" | "refused" | "cancelled" | "timed_out"} status
 * @property {string} reason
 * @property {string} step
 * @property {number} progress From 0 to 1.
 * @property {string} suggestion An order to try in place of one that was refused.
 */

/**
 * @typedef {object} Rule
 * @property {string} name
 * @property {string} source
 * @property {string} text
 * @property {boolean} firing
 * @property {?number} last When it last fired, in seconds.
 * @property {string} action
 */

/**
 * @typedef {object} LiveState The answer to `state`. What is optional, real robots do not give.
 * @property {number} time
 * @property {boolean} [paused]
 * @property {boolean} [starting]
 * @property {number[][]} trunks
 * @property {number[][]} angles
 * @property {number[][]} objects
 * @property {number[]} [lights]
 * @property {string[]} levels
 * @property {(?string)[]} doing Null for a robot whose software is not running.
 * @property {boolean[]} stopped
 * @property {string[]} speech
 * @property {(?number)[]} speeds In m/s.
 * @property {(?number)[]} batteries From 0 to 1.
 * @property {number} [reserve] The charge below which a battery is low.
 * @property {Record<string, {yields: string[]}>} outlooks Those that have changed.
 * @property {Card[]} cards Those that have changed.
 * @property {number} revision
 * @property {[string, string][]} cancelling The `given_to` and `id` of orders that are to be cancelled.
 * @property {{section: "places" | "zones", name: string}[]} saved
 * @property {string[]} problems
 * @property {[number, string]} [confirmed] How many edits of rules took effect, and a word on the last.
 * @property {Record<string, Rule[]>} [rules]
 * @property {object} [stance]
 * @property {?{position: number[], target: number[], follows: boolean}} [camera]
 */

/** @typedef {[number, number]} FloorPoint x and y in the map frame, in metres. */

/** @typedef {(name: string, body: object) => Promise<any>} Command A call that shows its own failure, and then gives null. */
