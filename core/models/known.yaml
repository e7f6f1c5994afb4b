# What Plenum knows of models before it asks anyone. `aliases`, `prices` and `endpoints` in a config file win over these.
version: 1

aliases:
  haiku: claude-haiku-5-5
  sonnet: claude-sonnet-5-6
  opus: claude-opus-5-6
  fable: claude-fable-5-2

# Dollars per million tokens. A model that is not here has no known price, and its cost is shown as unknown.
prices:
  claude-fable-5-2: {input: 8, output: 40, cache_read: 0.2}
  claude-fable-5-1: {input: 10, output: 50, cache_read: 0.25}
  claude-fable-5: {input: 10, output: 50}
  claude-opus-5-6: {input: 4, output: 20, cache_read: 0.2}
  claude-opus-5-5: {input: 4, output: 20, cache_read: 0.2}
  claude-opus-5: {input: 5, output: 25}
  claude-opus-4-8: {input: 5, output: 25}
  claude-opus-4-7: {input: 5, output: 25}
  claude-opus-4-6: {input: 5, output: 25}
  claude-opus-4-5: {input: 5, output: 25}
  claude-sonnet-5-6: {input: 2, output: 10}
  claude-sonnet-5-5: {input: 2, output: 10}
  claude-sonnet-5: {input: 2, output: 10}
  claude-sonnet-4-6: {input: 3, output: 15}
  # A request of more than `above` tokens pays these multiples, on all of it.
  claude-haiku-5-5: {input: 0.1, output: 0.5, long: {above: 100000, input: 5, output: 5}}
  claude-haiku-4-5: {input: 1, output: 5}
  openai:gpt-6.2-sol: {input: 2, output: 10, cache_read: 0.1, long: &gpt-6 {above: 272000, input: 2, output: 1.5}}
  openai:gpt-6.1-sol: {input: 2, output: 10, cache_read: 0.1, long: *gpt-6}
  openai:gpt-6-sol: {input: 2, output: 10, long: *gpt-6}
  openai:gpt-6-luna: {input: 0.1, output: 0.5, long: *gpt-6}

# A cache price that is not given is this share of the input price.
cache_read_share: 0.1
cache_write_share: 1.25

# Used only when the Models API does not say.
claude_context_tokens: 200000
claude_takes_effort: [claude-haiku-5-5, claude-sonnet-5-6, claude-opus-5-6, claude-fable-5-2]

endpoints:
  openai: {url: "https://api.openai.com/v1", key_env: OPENAI_API_KEY, context_tokens: 128000}
  openrouter: {url: "https://openrouter.ai/api/v1", key_env: OPENROUTER_API_KEY}
  gemini: {url: "https://generativelanguage.googleapis.com/v1beta/openai", key_env: GEMINI_API_KEY, context_tokens: 1000000}
  mistral: {url: "https://api.mistral.ai/v1", key_env: MISTRAL_API_KEY}
  deepseek: {url: "https://api.deepseek.com", key_env: DEEPSEEK_API_KEY, context_tokens: 1000000}
  # Ollama's smallest default. It drops what does not fit without a word, so no more may be assumed.
  ollama: {url: "http://localhost:11434/v1", context_tokens: 4096, concurrency: 1}

# For an endpoint that has no `context_tokens` and does not say.
endpoint_context_tokens: 32768
