# What Plenum knows of models before it asks anyone. `aliases`, `prices` and `endpoints` in a config file win over these.
version: 1

aliases:
  haiku: claude-haiku-5-5
  sonnet: claude-sonnet-5-6
  opus: claude-opus-5-6
  local: local:unsloth/Qwen3-4B-Instruct-2507-GGUF:Qwen3-4B-Instruct-2507-Q4_K_M.gguf

# Dollars per million tokens. A model that is not here has no known price, and its cost is shown as unknown.
prices:
  claude-sonnet-5-6: {input: 2, output: 10}
  claude-opus-5-6: {input: 4, output: 20}

# A cache price that is not given is this share of the input price.
cache_read_share: 0.1
cache_write_share: 1.25

# Used only when the Models API does not say.
claude_context_tokens: 200000
claude_takes_effort: [claude-sonnet-5-6, claude-opus-5-6]

endpoints:
  openai: {url: "https://api.openai.com/v1", key_env: OPENAI_API_KEY, context_tokens: 128000}
  openrouter: {url: "https://openrouter.ai/api/v1", key_env: OPENROUTER_API_KEY}
  # Ollama's smallest default. It drops what does not fit without a word, so no more may be assumed.
  ollama: {url: "http://localhost:11434/v1", context_tokens: 4096, concurrency: 1}

# For an endpoint that has no `context_tokens` and does not say.
endpoint_context_tokens: 32768
