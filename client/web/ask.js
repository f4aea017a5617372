// Questions whose answers are awaited. Each is repeated until the server answers or refuses it.
import { Channel } from './channel.js';
import { asSentence } from './view.js';
import { withoutCommand } from './words.js';

/** @import { Question } from './channel.js' */
/** @import { Link } from './link.js' */
/** @import { Refusal, Request, ServerFrame } from './protocol.js' */

const RETRY_MS = 1000;

/** @param {Pick<Refusal, 'message'>} refusal */
export const explain = ({ message }) => withoutCommand(asSentence(message));

/**
 * For a request that needs no open channel. A refusal is thrown as an Error, with its sentence.
 * @param {Link} link
 * @param {Request} request
 * @returns {Promise<ServerFrame>}
 */
export const ask = (link, request) =>
  new Promise((resolve, reject) => {
    const send = () => link.send(channel, request);
    const channel = link.add({
      onConnected: send,
      onFrame: (frame) => {
        if (frame.error?.retry) return void setTimeout(send, RETRY_MS);
        link.remove(channel);
        if (frame.error) reject(new Error(explain(frame.error)));
        else resolve(frame);
      },
    });
  });

/**
 * Reads all the pages of one of an event's lists.
 * @param {Link} link
 * @param {string} event
 * @param {Question} kind
 * @param {(page: ServerFrame) => number | undefined} take Gives where the next page starts.
 * @returns {Promise<void>}
 */
export const readPages = (link, event, kind, take) =>
  new Promise((resolve, reject) => {
    const channel = new Channel(link, { watch: { match: event } }, '', {
      onState: () => {},
      onAnswer: (page, isAwaited) => {
        if (!isAwaited) return;
        const first = take(page);
        if (first) return channel.ask(kind, { first });
        channel.close();
        resolve();
      },
      onRefused: (refusal) => {
        if (refusal.retry) return;
        channel.close();
        reject(new Error(explain(refusal)));
      },
    });
    channel.ask(kind, { first: 0 });
  });
