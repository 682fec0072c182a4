FROM python:3.13-slim
WORKDIR /src
COPY pyproject.toml README.md ./
COPY hdrcore hdrcore
COPY app app
COPY assets assets
RUN python -m pip install --no-cache-dir .
RUN useradd --create-home explorer
USER explorer
WORKDIR /home/explorer
EXPOSE 5006
CMD ["hdr-explorer", "--public"]
