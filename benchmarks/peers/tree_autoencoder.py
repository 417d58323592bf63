"""The unfolding recursive autoencoder as it is usually written: NumPy, one node at a time."""

import numpy as np

from lexprobe.compose.sentences.autoencoder import Autoencoder


def _forward(sums, dim):
    hidden = np.tanh(sums).reshape(-1, dim)
    lengths = np.sqrt(np.vecdot(hidden, hidden))[:, None]
    return hidden / lengths, hidden, lengths


def _backward(slopes, outputs, hidden, lengths):
    along = outputs * np.vecdot(outputs, slopes)[:, None]
    return ((slopes - along) / lengths * (1 - hidden * hidden)).ravel()


def tree_gradient(model, tree, vectors):
    """Of one tree's loss. The outer products are gathered into one matrix product per tree."""
    n_words, children = len(tree.words), tree.children.tolist()
    encoder, decoder, bias = model.encoder, model.decoder, model.decoder_bias
    nodes, pairs, states = list(vectors[tree.words]), [], []
    for left, right in children:
        pairs.append(np.concatenate([nodes[left], nodes[right]]))
        states.append(_forward(pairs[-1] @ encoder + model.encoder_bias, model.dim))
        nodes.append(states[-1][0][0])
    folded, unfolded, encoded = [], [], []

    def unfold(vector, node):
        if node < n_words:
            return 2 * (vector - nodes[node])
        state, (left, right) = (
            _forward(vector @ decoder + bias, model.dim),
            children[node - n_words],
        )
        slopes = _backward(
            np.array([unfold(state[0][0], left), unfold(state[0][1], right)]), *state
        )
        folded.append(vector)
        unfolded.append(slopes)
        return decoder @ slopes

    from_above = np.zeros((len(nodes), model.dim), vectors.dtype)
    for at in reversed(range(len(children))):
        node = n_words + at
        encoded.append(_backward((from_above[node] + unfold(nodes[node], node))[None], *states[at]))
        from_above[children[at]] = (encoder @ encoded[-1]).reshape(2, -1)
    gradient = Autoencoder(model.dim, np.empty_like(model.parameters))
    gradient.encoder[:] = np.array(pairs[::-1]).T @ np.array(encoded)
    gradient.decoder[:] = np.array(folded).T @ np.array(unfolded)
    gradient.encoder_bias[:], gradient.decoder_bias[:] = np.sum(encoded, 0), np.sum(unfolded, 0)
    return gradient.parameters
