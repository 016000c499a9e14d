"""Eidos in the Claude Agent SDK. Later runs are briefed on what failed, and a false claim is logged.

    pip install '.[claude-agent-sdk]' && python examples/claude_agent.py "Do the tests pass?"

The SDK has no fake model, so this needs ANTHROPIC_API_KEY. It lets the agent run shell commands in this folder.
"""

import asyncio
import sys

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, ResultMessage

from eidos.integrations.claude_agent_sdk import eidos_hooks


async def main(prompt: str) -> None:
    options = ClaudeAgentOptions(hooks=eidos_hooks(), allowed_tools=["Bash"], permission_mode="default")
    async with ClaudeSDKClient(options) as client:
        await client.query(prompt)
        async for message in client.receive_response():
            if isinstance(message, ResultMessage):
                print(message.result)


asyncio.run(main(sys.argv[1]))
