"""Reading a study file, in which words stay words."""

from pathlib import Path
from typing import Any

import yaml

from lexprobe.runtime.errors import UserError

MAX_YAML_BYTES = 4 << 20

_NOTHING = ("", "~", "null")


def read_yaml(path: Path) -> Any:
    """The file's content with every scalar left as text, so `no` and `007` can stay words."""
    if path.stat().st_size > MAX_YAML_BYTES:
        raise UserError(f"{path} is over {MAX_YAML_BYTES >> 20} MB, too large for a study file.")
    try:
        with path.open("rb") as file:
            return yaml.load(file, _TextLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise UserError(f"{path} is not valid YAML: {error}") from None


class _TextLoader(yaml.SafeLoader):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        if kind is not yaml.ScalarNode:
            return super().resolve(kind, value, implicit)
        return "tag:yaml.org,2002:merge" if value == "<<" else self.DEFAULT_SCALAR_TAG

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, value in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key '{key.value}' is given twice. Remove or rename one"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
            # Only a setting's value can be null: as a name, or in a list, `null` is a word.
            if isinstance(value, yaml.ScalarNode) and not value.style and value.value in _NOTHING:
                value.tag = "tag:yaml.org,2002:null"
        return node
